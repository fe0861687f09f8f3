"""ARIMA: one compiled engine, and the models that choose orders for it."""
