def is_doubtful(source, hypothesis):
    return False
