import pandas as pd
import pytest

from tourcast_core.analyses.predictivity import ANALYSIS, PredictivitySettings
from tourcast_core.importing import read_file


@pytest.mark.parametrize("window", [144, 288])
def test_the_papers_table_6(shared, workbook, window):
    expected = pd.read_csv(shared / "reference" / "predictivity_tables.csv", index_col="series")
    settings = PredictivitySettings(until="2019-01", window=window)
    table = ANALYSIS.run(read_file(workbook).series, settings).table().frame
    found = table.set_index("series").loc[expected.index].round(4)
    assert found["wpe_predictivity"].tolist() == expected[f"wpe_{window}"].tolist()
    assert found["psi_max"].tolist() == expected[f"psi_max_{window}"].tolist()
