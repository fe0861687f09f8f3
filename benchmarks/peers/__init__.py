"""What runs in the peers' own environment. Nothing here imports TourCast."""
