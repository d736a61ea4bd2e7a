package kernel

// Exchange reads and adds to four histograms at each of the places in turn. A place
// counts in bins, and is shared between the two around it. Histogram h takes its weight
// for place i from rows[h·stride+i], and leaves there what it held before, times its scale.
// A place outside the bins gets 0.
//
// It returns, for each histogram, the first place beside the highest bin that it added to,
// or 0 if no such bin is positive.
func Exchange(bins [][4]float32, places, rows []float32, stride int, scales [4]float32) (busiest [4]float32) {
	if len(places) == 0 {
		return busiest
	}
	_, _ = bins[1], rows[3*stride:][len(places)-1]
	if vectorised {
		exchange(bins, places, rows, stride, &scales, &busiest)
		return busiest
	}
	var highest [4]float32
	for i, place := range places {
		bin := int(place)
		high := place - float32(bin)
		for h, scale := range scales {
			cell := &rows[h*stride+i]
			if uint(bin) >= uint(len(bins)-1) {
				*cell = 0
				continue
			}
			weight, a, b := *cell, &bins[bin][h], &bins[bin+1][h]
			*cell = scale * (*a*(1-high) + *b*high)
			*a, *b = *a+weight*(1-high), *b+weight*high
			if *a > highest[h] || *b > highest[h] {
				highest[h], busiest[h] = max(*a, *b), place
			}
		}
	}
	return busiest
}
