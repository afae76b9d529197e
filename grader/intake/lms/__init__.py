"""Who handed in what: plain class folders, and each learning platform's download."""
