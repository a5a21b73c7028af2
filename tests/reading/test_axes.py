import pytest

from lsq_core.data.reading import read_table, suggest_axes
from lsq_core.errors import InputError


@pytest.mark.parametrize(
    ("text", "axes"),
    [
        ("a,Y,X\n7,5,1\n3,6,2\n9,8,3\n", ("X", "Y")),
        (",dose,mass\n0,5,1.5\n1,6,2.5\n2,8,3.5\n", ("dose", "mass")),
        ("PlantID,same,empty,dose,mass\n17,1,,5,1.5\n12,1,,6,2.5\n", ("dose", "mass")),
        ("mass,Year\n1.5,2001\n2.5,2002\n", ("Year", "mass")),
        ("mass,when\n1.5,2001-01-01\n2.5,2002-01-01\n", ("when", "mass")),
        ("t,x\n0,1.5\n1,2.5\n", ("t", "x")),
        ("mass,n\n1.5,1\n2.5,2\n4.5,3\n", ("n", "mass")),
        ("Date,Time,mass\n2024-01-01,10:00,1\n2024-01-01,11:00,5\n2024-01-02,10:00,3\n", ("Time", "mass")),
    ],
)
def test_suggestions(text, axes):
    assert suggest_axes(read_table(text.encode()).frame)[:2] == axes


@pytest.mark.parametrize("data", [b"name,town\nAnn,Reno\nBob,Waco\n", b"x\n1\n2\n", b"x,y\n1,5\n2,5\n"])
def test_needs_two_usable_columns(data):
    frame = read_table(data).frame
    with pytest.raises(InputError, match="two columns of numbers"):
        suggest_axes(frame)
