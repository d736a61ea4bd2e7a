package network

import (
	"cmp"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn"
)

// Transfer prepares a new network for fine-tuning, so that it answers nearly as a trained one does. That one must be
// as wide, and its layers must be the first of these. The further layers start as the identity, further features
// with no weight, and a new quality as a less likely copy of the nearest one.
func (n *Network) Transfer(from *Network) {
	pairs := [][2]*nn.Param{
		{n.embedGlobal.W, from.embedGlobal.W},
		{n.embedGlobal.B, from.embedGlobal.B},
	}
	n.embedChroma.transfer(&from.embedChroma)
	for i, layer := range from.layers {
		for j, p := range layer.params() {
			pairs = append(pairs, [2]*nn.Param{n.layers[i].params()[j], p})
		}
	}
	for _, pair := range pairs {
		clear(pair[0].Value.Data)
		copy(pair[0].Value.Data, pair[1].Value.Data)
	}
	for _, layer := range n.layers[len(from.layers):] {
		for _, p := range [...]*nn.Param{layer.input, layer.hidden, layer.mix.w, layer.outBias.W} {
			clear(p.Value.Data)
		}
		for i := range layer.input.Value.Rows {
			layer.input.Value.Row(i)[i] = 1
		}
	}
	n.transferHead(from)
}

func (n *Network) transferHead(from *Network) {
	const newQualityLogit = -3
	clear(n.head.W.Value.Data)
	copyColumn := func(dst, src int, offset float32) {
		for i := range n.head.W.Value.Rows {
			n.head.W.Value.Row(i)[dst] = from.head.W.Value.Row(i)[src]
		}
		n.head.B.Value.Data[dst] = from.head.B.Value.Data[src] + offset
	}
	for i, quality := range n.Qualities {
		if known := slices.Index(from.Qualities, quality); known >= 0 {
			copyColumn(i, known, 0)
		} else if nearest := slices.Index(from.Qualities, cmp.Or(from.Reduce(quality), music.Major)); nearest >= 0 {
			copyColumn(i, nearest, newQualityLogit)
		}
	}
	for i := range min(n.headWidth-len(n.Qualities), from.headWidth-len(from.Qualities)) {
		copyColumn(len(n.Qualities)+i, len(from.Qualities)+i, 0)
	}
}

// transfer copies the weights of a layer that may read fewer channels.
func (c *circularConv) transfer(from *circularConv) {
	clear(c.w.Value.Data)
	for i := range from.w.Value.Rows {
		copy(c.w.Value.Row(i/from.channels()*c.channels()+i%from.channels()), from.w.Value.Row(i))
	}
}

func (r *recurrent) params() []*nn.Param {
	return []*nn.Param{
		r.context.W, r.context.B, r.gateBias.W, r.gateBias.B, r.outBias.W, r.outBias.B,
		r.gate, r.input, r.hidden, r.mix.w,
	}
}
