"""What the page makes of a file's times, error bars and refusals."""

from tests.reading.test_refusals import PNG

NIGHT = "time,temp\n22:00,10\n23:00,9\n00:00,8\n01:00,7\n02:00,6\n"
PENDULUM = (
    "L,dL,T,dT,mass\n0.2,0.01,0.9,0.02,5\n0.4,0.02,1.3,0.03,7\n0.6,0.01,1.5,0.02,6\n0.8,0.01,1.8,0.02,9\n"
)


def test_a_new_file_counts_hours_and_a_released_link_still_counts_days(tab):
    assert (
        "for each extra hour, temp is on average 1.000 lower"
        in tab.upload(NIGHT).edit(step="solve", tab="formula").text
    )
    tab.open(tab.link.replace("&time_unit=suited", ""))
    assert "for each extra day, temp is on average 24.00 lower" in tab.text


def test_error_bars_open_with_their_column_and_follow_it(tab):
    assert "x=L&y=T&weight=dT&weight_as=errors" in tab.upload(PENDULUM).link
    assert "x=T&y=L&weight=dL&weight_as=errors" in tab.edit(swap="").link
    assert "weight" not in tab.edit(y="mass").link


def test_a_zero_error_bar_is_named_by_its_line(tab):
    tab.upload("Run 1\nx,y,weight_sd\n1,2,0.1\n2,4,0\n3,7,0.2\n4,8,0.1\n").edit(weight="weight_sd")
    assert "“weight_sd” holds an error bar of zero or less at line 4." in tab.text


def test_a_picture_is_offered_no_reading_options(tab):
    trouble = tab.send(PNG, "plot.png").json["trouble"]
    assert "not a table" in trouble
    assert "ncoding" not in trouble


def test_error_bars_that_a_row_lacks_are_said_to_be_unused(tab):
    tab.upload("x,y\n1,2 ± 0.1\n2,4\n3,7 ± 0.2\n4,8 ± 0.1\n")
    assert "does not use the error bars in “y ±”: line 3 has none" in tab.reply["table"]["reading"]
    assert "does not use" not in tab.edit(weight="y ±").reply["table"]["reading"]
