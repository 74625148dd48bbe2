"""Off-ice and gym work, which has angles and no elements."""
