from tests.core.made import monthly, seasonal
from tourcast_core.project import Data, Source
from tourcast_core.series import Kind


def test_an_edited_series_takes_the_credit_and_label_of_a_new_reading():
    old, new = (monthly(seasonal(), source=text, label=text) for text in ("Old", "New"))
    data = Data((Source("Table", (old,)),)).marked([old.name], Kind.RATE)
    assert data.series[0].source == "Old"
    (series,) = data.with_source(Source("Table", (new,)), 0).series
    assert (series.source, series.label, series.kind) == ("New", "New", Kind.RATE)
