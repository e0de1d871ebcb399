"""What the lessons share: argument checks, array types, estimates, the softmax policy, Adam and progress."""
