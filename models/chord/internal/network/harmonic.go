package network

import (
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// harmonicOffsets are the semitones from a pitch to the notes whose overtone it may be, to its neighbours, and to its
// own overtones.
var harmonicOffsets = [...]int{-28, -24, -19, -12, -7, -1, 0, 1, 7, 12, 19, 24, 28, 31}

const (
	octaves      = 7 // from C1
	stackLowest  = 24 - features.SemitoneLowest
	stackPitches = 12 * octaves
	registers    = 6
	stackRows    = inputs.SpectrumChannels*len(harmonicOffsets) + registers
)

// registerBasis tells each pitch its height, by overlapping triangles that sum to 1.
var registerBasis = func() (basis [registers][stackPitches]float32) {
	for pitch := range stackPitches {
		place := float32(pitch) * (registers - 1) / stackPitches
		below := int(place)
		basis[below][pitch], basis[below+1][pitch] = 1-(place-float32(below)), place-float32(below)
	}
	return basis
}()

// A harmonicLayer tells notes from overtones and noise. It applies one dense layer to each pitch's harmonic stack, sums
// the result over the octaves, and embeds that as the chroma features are embedded.
type harmonicLayer struct {
	w     *nn.Param
	embed circularConv

	stack                      nn.Matrix // a column for each pitch of each step
	y, folded, dFolded, dUnits nn.Matrix
}

func newHarmonicLayer(p *nn.Params, name string, units, width int) *harmonicLayer {
	return &harmonicLayer{
		w:     p.Add(name+".w", stackRows, units, nn.FanIn(2)),
		embed: circularConv{w: p.Add(name+".embed", 12*units, width, nn.FanIn(0.2))},
	}
}

// addTo adds the embedding of some steps' spectra to dst.
func (h *harmonicLayer) addTo(dst, spectra nn.Matrix) {
	const count = features.SemitoneCount
	h.stack.Reset(stackRows, spectra.Rows*stackPitches)
	for row := range stackRows {
		for t := range spectra.Rows {
			to := h.stack.Row(row)[t*stackPitches:][:stackPitches]
			if row < registers {
				copy(to, registerBasis[row][:])
				continue
			}
			channel, i := (row-registers)/len(harmonicOffsets), (row-registers)%len(harmonicOffsets)
			first := stackLowest + harmonicOffsets[i]
			copy(to[max(-first, 0):], spectra.Row(t)[channel*count:][max(first, 0):count])
		}
	}
	units := h.w.Value.Cols
	h.y.Reset(h.stack.Cols, units)
	nn.MulAddAT(h.y, h.stack, h.w.Value)
	kernel.ReLU(h.y.Data, h.y.Data)
	h.folded.Reset(12*spectra.Rows, units)
	for t := range spectra.Rows {
		kernel.AddBlock(h.folded.Data[12*t*units:], 0, h.y.Data[t*stackPitches*units:], 12*units, octaves, 12*units)
	}
	h.embed.addTo(dst, h.folded)
}

// learn takes the gradient at the embedding.
func (h *harmonicLayer) learn(dy nn.Matrix) {
	units := h.w.Value.Cols
	h.dFolded.Reset(h.folded.Rows, units)
	h.embed.backward(h.dFolded, dy)
	h.dUnits.Reset(h.y.Rows, units)
	for t := range h.folded.Rows / 12 {
		to, from := h.dUnits.Data[t*stackPitches*units:], h.dFolded.Data[12*t*units:]
		kernel.AddBlock(to, 12*units, from, 0, octaves, 12*units)
	}
	kernel.ReLUGrad(h.dUnits.Data, h.dUnits.Data, h.y.Data)
	nn.MulAdd(h.w.Grad, h.stack, h.dUnits)
}
