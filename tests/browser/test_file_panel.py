"""The file panel's questions and switches."""

from playwright.sync_api import expect

COOLING = "time,temp\n0:00,90\n0:30,87\n#0:45,20\n1:00,84\n1:30,81\n2:00,60\n3:00,72\nΣ,474\n"


def test_a_stopwatch_is_asked_about_and_rows_go_in_and_out(visit):
    user = visit()
    user.upload(COOLING)
    user.press("0:30 is 0 min 30 s")
    user.reads("6 rows used 2 dropped")
    user.reads("2 rows not read", "#table-reading .noticed")
    user.open(user.page.url.replace("step=fit", "step=solve&tab=file"))
    user.press("Leave out: line 7")
    user.reads("5 rows used 3 dropped")
    user.reads("90.00 − 6.000")
    user.press("Put in: line 4")
    user.reads("6 rows used 2 dropped")
    user.press("Put in: line 7")
    user.reads("7 rows used 1 dropped")
    user.press("Leave out: line 4")
    user.reads("6 rows used 2 dropped")


def test_the_encoding_stands_beside_garbled_names(visit):
    user = visit()
    content = "Масса;Длина\n1;2,1\n2;3,9\n3;6,2\n".encode("cp1251")
    user("#upload input").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": content})
    user.reads("3 rows")
    user.page.get_by_label("Wrong letters above?").select_option("cp1251")
    expect(user("#table-grid")).to_contain_text("Длина")
