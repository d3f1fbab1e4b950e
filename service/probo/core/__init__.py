"""The mathematics, on arrays and without I/O. Everything here maximises.

Shapes: n observations, m query points, d inputs, h sets of hyperparameters.

    x (n, d)   inputs: numbers scaled to [0, 1], or the index of a category
    y (n,)     results
    K          the kernel matrix of the observations, with their noise on its diagonal
    kₓ         the covariances between a query point and the observations
    s = K⁻¹1,  S = 1ᵀs,  a = sᵀy
    w(x) = 1 − kₓᵀs, the weight that the prior mean keeps at x
"""
