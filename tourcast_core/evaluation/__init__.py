"""How good forecasts were: error measures, likely ranges and significance tests."""
