"""Which value is in force: each platform lays out its layers, and one resolver reads them."""
