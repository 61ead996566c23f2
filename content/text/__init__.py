"""Reading English, Hindi and Hinglish as people type them."""
