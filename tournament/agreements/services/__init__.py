"""Every change to terms. Players negotiate, and the apps above drive `lifecycle`."""
