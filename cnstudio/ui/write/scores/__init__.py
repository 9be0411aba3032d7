"""The scores beside the draft, and the reasons for them."""
