package kernel

import "math"

// expLimit bounds the argument of the exponential, so that neither its result
// nor a product with it is infinite or denormal.
const expLimit = 60

// Exp sets dst to e^x. Below -60 the result is 0; above 60 it stays at e^60.
func Exp(dst, x []float32) {
	x = x[:len(dst):len(x)]
	if vectorised {
		exp(dst, x)
		return
	}
	for i, v := range x {
		if v < -expLimit {
			dst[i] = 0
		} else {
			dst[i] = boundedExp(v)
		}
	}
}

func boundedExp(x float32) float32 {
	return float32(math.Exp(float64(min(max(x, -expLimit), expLimit))))
}

// Log sets dst to the natural logarithm of x, which must be positive, finite
// and not denormal.
func Log(dst, x []float32) {
	x = x[:len(dst):len(x)]
	if vectorised {
		log(dst, x)
		return
	}
	for i, v := range x {
		dst[i] = float32(math.Log(float64(v)))
	}
}

// Logistic sets dst to 1 / (1 + e^-x).
func Logistic(dst, x []float32) {
	x = x[:len(dst):len(x)]
	if vectorised {
		logistic(dst, x)
		return
	}
	for i, v := range x {
		dst[i] = 1 / (1 + boundedExp(-v))
	}
}

// Tanh sets dst to the hyperbolic tangent of x, to within 2e-7.
func Tanh(dst, x []float32) {
	x = x[:len(dst):len(x)]
	if vectorised {
		tanh(dst, x)
		return
	}
	for i, v := range x {
		e := boundedExp(2 * v)
		dst[i] = (e - 1) / (e + 1)
	}
}

// ReLU sets dst to x where that is positive, and to 0 elsewhere.
func ReLU(dst, x []float32) {
	x = x[:len(dst):len(x)]
	if vectorised {
		relu(dst, x)
		return
	}
	for i, v := range x {
		dst[i] = max(v, 0)
	}
}

// LogisticGrad sets dst to the gradient at the input of [Logistic], given the
// gradient dy at its output y.
func LogisticGrad(dst, dy, y []float32) {
	dy, y = dy[:len(dst):len(dy)], y[:len(dst):len(y)]
	if vectorised {
		logisticGrad(dst, dy, y)
		return
	}
	for i := range dst {
		dst[i] = dy[i] * y[i] * (1 - y[i])
	}
}

// TanhGrad is to [Tanh] as [LogisticGrad] is to [Logistic].
func TanhGrad(dst, dy, y []float32) {
	dy, y = dy[:len(dst):len(dy)], y[:len(dst):len(y)]
	if vectorised {
		tanhGrad(dst, dy, y)
		return
	}
	for i := range dst {
		dst[i] = dy[i] * (1 - y[i]*y[i])
	}
}

// ReLUGrad is to [ReLU] as [LogisticGrad] is to [Logistic].
func ReLUGrad(dst, dy, y []float32) {
	dy, y = dy[:len(dst):len(dy)], y[:len(dst):len(y)]
	if vectorised {
		reluGrad(dst, dy, y)
		return
	}
	for i := range dst {
		if y[i] > 0 {
			dst[i] = dy[i]
		} else {
			dst[i] = 0
		}
	}
}
