package nn

import "github.com/tutti-midi/tutti/models/nn/kernel"

// A Shape says how the rows of a matrix form Count images, each of Time steps by
// Bands: bands vary fastest, then time. The columns are the channels. A plain
// sequence has one band.
type Shape struct{ Count, Time, Bands int }

// Rows returns the number of rows that the images take.
func (s Shape) Rows() int { return s.Count * s.Time * s.Bands }

// A Span says how a window moves along one axis. The zero value takes each position alone.
type Span struct {
	Size          int // positions in the window; 0 means 1
	Stride        int // distance between windows; 0 means 1
	Dilation      int // distance between a window's positions; 0 means 1
	Before, After int // padding at the two ends
}

// Centred returns a span of odd size that is padded equally at both ends.
func Centred(size, stride int) Span {
	return Span{Size: size, Stride: stride, Before: size / 2, After: size / 2}
}

// Causal returns a span that sees only the present position and earlier ones.
func Causal(size, dilation int) Span {
	return Span{Size: size, Dilation: dilation, Before: (size - 1) * dilation}
}

func (s Span) filled() Span {
	s.Size, s.Stride, s.Dilation = max(s.Size, 1), max(s.Stride, 1), max(s.Dilation, 1)
	return s
}

// Windows returns how many windows fit on an axis of n positions.
func (s Span) Windows(n int) int {
	s = s.filled()
	return max(0, (n+s.Before+s.After-(s.Size-1)*s.Dilation-1+s.Stride)/s.Stride)
}

// at returns the position of a tap in a window. It may lie in the padding.
func (s *Span) at(window, tap int) int { return window*s.Stride + tap*s.Dilation - s.Before }

// inside returns the range of the windows whose tap lies on an axis of n positions.
func (s *Span) inside(tap, n, windows int) (first, end int) {
	offset := s.at(0, tap)
	return (max(0, -offset) + s.Stride - 1) / s.Stride, min(windows, (n-offset+s.Stride-1)/s.Stride)
}

// sliding is a window's path over a batch of images.
type sliding struct {
	time, bands Span
	in, out     Shape
}

func (s *sliding) start(x Matrix, in Shape) {
	x.mustBe(in.Rows(), x.Cols)
	s.in, s.out = in, Shape{in.Count, s.time.Windows(in.Time), s.bands.Windows(in.Bands)}
}

// A run is a stretch of windows at one time step, all of whose given tap lies in
// the image: count windows from output row out on, reading every bands.Stride'th
// input row from in on.
type run struct{ tap, out, in, count int }

// runs yields the runs of the output's time steps from first up to end, counted through all images.
func (s *sliding) runs(first, end int, yield func(run)) {
	for j := range s.bands.Size {
		low, high := s.bands.inside(j, s.in.Bands, s.out.Bands)
		if low >= high {
			continue
		}
		for step := first; step < end; step++ {
			image, window := step/s.out.Time, step%s.out.Time
			for i := range s.time.Size {
				if t := s.time.at(window, i); t >= 0 && t < s.in.Time {
					yield(run{i*s.bands.Size + j, step*s.out.Bands + low, (image*s.in.Time+t)*s.in.Bands + s.bands.at(low, j), high - low})
				}
			}
		}
	}
}

// Conv is a convolution over time and bands, padded with zeros. Its fields W, B
// and Activation are those of a [Dense] layer on a window's rows, one after another.
type Conv struct {
	units
	sliding
	x, dx, patches, transposed Matrix
}

// patchBlock is about how many numbers of its windows a Conv lays out at a time,
// to stay in the cache.
const patchBlock = 1 << 14

// NewConv returns a layer from in to out channels, with the parameters name.w and
// name.b. For a convolution over time alone, leave bands zero.
func NewConv(p *Params, name string, in, out int, time, bands Span, activation Activation) *Conv {
	time, bands = time.filled(), bands.filled()
	return &Conv{units: newUnits(p, name, time.Size*bands.Size*in, out, activation), sliding: sliding{time: time, bands: bands}}
}

// Forward returns the output images and their shape.
func (c *Conv) Forward(x Matrix, shape Shape) (Matrix, Shape) {
	x.mustBe(x.Rows, c.W.Value.Rows/(c.time.Size*c.bands.Size))
	c.x = x
	c.start(x, shape)
	c.net.Repeat(c.B.Value.Data, c.out.Rows())
	c.blocks(func(first, end int) {
		c.gather(first, end)
		MulAdd(c.steps(c.net, first, end), c.patches, c.W.Value)
	})
	return c.activate(), c.out
}

// Backward takes the gradient at the output and returns that at the input.
func (c *Conv) Backward(dy Matrix) Matrix {
	c.Learn(dy)
	c.dx.Reset(c.x.Rows, c.x.Cols)
	c.transposed.Transpose(c.W.Value)
	c.blocks(func(first, end int) {
		MulAdd(c.patches, c.steps(dy, first, end), c.transposed)
		c.scatter(first, end)
	})
	return c.dx
}

// Learn is Backward for a network's first layer, whose input needs no gradient.
func (c *Conv) Learn(dy Matrix) {
	c.deactivate(dy)
	c.blocks(func(first, end int) {
		c.gather(first, end)
		MulAddAT(c.W.Grad, c.patches, c.steps(dy, first, end))
	})
}

// blocks calls do for successive ranges of output steps, with c.patches zeroed: a row for each window.
func (c *Conv) blocks(do func(first, end int)) {
	if c.out.Rows() == 0 {
		return
	}
	size := max(patchBlock/c.W.Value.Rows, 64)/c.out.Bands + 1
	for first, steps := 0, c.out.Count*c.out.Time; first < steps; first += size {
		end := min(first+size, steps)
		c.patches.Reset((end-first)*c.out.Bands, c.W.Value.Rows)
		do(first, end)
	}
}

func (c *Conv) steps(m Matrix, first, end int) Matrix {
	return m.Slice(first*c.out.Bands, end*c.out.Bands)
}

func (c *Conv) gather(first, end int) {
	channels, width := c.x.Cols, c.patches.Cols
	c.runs(first, end, func(r run) {
		patch := c.patches.Data[(r.out-first*c.out.Bands)*width+r.tap*channels:]
		kernel.AddBlock(patch, width, c.x.Data[r.in*channels:], c.bands.Stride*channels, r.count, channels)
	})
}

func (c *Conv) scatter(first, end int) {
	channels, width := c.x.Cols, c.patches.Cols
	c.runs(first, end, func(r run) {
		patch := c.patches.Data[(r.out-first*c.out.Bands)*width+r.tap*channels:]
		kernel.AddBlock(c.dx.Data[r.in*channels:], c.bands.Stride*channels, patch, width, r.count, channels)
	})
}
