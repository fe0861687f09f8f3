"""Every speed figure in one run: the ratios to the peers, then each feature by route and size."""

from benchmarks import (
    arima,
    entropy,
    exporting,
    features,
    forecasting,
    genetic,
    reading,
    validation,
)

if __name__ == "__main__":
    print("| Work | TourCast | Peer | Its time | Ratio |\n| --- | --- | --- | --- | --- |")
    for module in (arima, validation, forecasting, entropy, genetic, reading, exporting):
        module.speed()
    forecasting.cores()
    features.main()
