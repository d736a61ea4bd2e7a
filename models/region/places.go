package region

import (
	"math"
	"strconv"
)

const degree = math.Pi / 180

// position returns the point of a song's society on a sphere of radius 1, or NaNs if that is not known.
func (e *Example) position() (point [3]float32, known bool) {
	latitude, badLatitude := strconv.ParseFloat(e.Get("society_latitude"), 64)
	longitude, badLongitude := strconv.ParseFloat(e.Get("society_longitude"), 64)
	if known = badLatitude == nil && badLongitude == nil && math.Abs(latitude) <= 90 && math.Abs(longitude) <= 360; !known {
		nan := float32(math.NaN())
		return [3]float32{nan, nan, nan}, false
	}
	z, radius := math.Sincos(latitude * degree)
	y, x := math.Sincos(longitude * degree)
	return [3]float32{float32(radius * x), float32(radius * y), float32(z)}, true
}

// places returns the centre of each label's songs on the globe, or nil unless all labels have one.
func places(examples []Example, labels []string) (centres [][2]float64) {
	sums := map[string][3]float32{}
	for _, example := range examples {
		if point, known := example.position(); known {
			sum := sums[example.Label]
			sums[example.Label] = [3]float32{sum[0] + point[0], sum[1] + point[1], sum[2] + point[2]}
		}
	}
	if len(sums) < len(labels) {
		return nil
	}
	for _, label := range labels {
		x, y, z := float64(sums[label][0]), float64(sums[label][1]), float64(sums[label][2])
		centres = append(centres, [2]float64{math.Round(math.Atan2(z, math.Hypot(x, y)) / degree), math.Round(math.Atan2(y, x) / degree)})
	}
	return centres
}
