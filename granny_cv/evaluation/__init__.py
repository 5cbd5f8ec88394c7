"""The one definition of right, wrong and asked."""
