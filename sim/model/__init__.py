"""What a fight is made of: its state, commands, events and dice. It holds no rules."""
