"""What the pages share: their frame, their controls and their panels."""
