package sdk

// New makes a plugin that has nothing to load. Start is called for each piece.
func New(info Info, spec Spec, start func(Session) Listener) Plugin {
	return Plugin{Info: info, Load: func(Options) (*Model, error) { return &Model{Spec: spec, Start: start}, nil }}
}

// Shares scales counts or scores, none negative, to probabilities. If all are 0 they share alike.
func Shares[N int | float32 | float64](scores []N) []float32 {
	var total float64
	for _, score := range scores {
		total += float64(score)
	}
	return each(scores, func(score N) float32 {
		if total == 0 {
			return 1 / float32(len(scores))
		}
		return float32(float64(score) / total)
	})
}
