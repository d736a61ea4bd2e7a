package chord

import (
	"os"
	"strconv"
	"strings"
)

var tuned = func() map[string]float64 {
	m := map[string]float64{}
	for _, f := range strings.Fields(os.Getenv("TUNE")) {
		k, v, _ := strings.Cut(f, "=")
		m[k], _ = strconv.ParseFloat(v, 64)
	}
	return m
}()

func tune(name string, value float64) float64 {
	if v, ok := tuned[name]; ok {
		return v
	}
	return value
}
