package emotion

import (
	"fmt"
	"math/rand/v2"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

const (
	members     = 4  // networks whose answers are averaged
	memorySteps = 20 // that an LSTM hears
	imageWidth  = 32 // what the convolutions say of a step
	viewWidth   = 96 // what a network makes of a step
	lstmWidth   = 32
	echoKeep    = 0.8 // of the fading mean, at each step
)

type soundEnsemble struct {
	standardiser *standardiser
	nets         [members]*soundNet
}

func newSoundEnsemble(p *nn.Params) *soundEnsemble {
	e := &soundEnsemble{standardiser: newStandardiser(p, "sound.cues", soundCues)}
	for i := range e.nets {
		e.nets[i] = newSoundNet(p, fmt.Sprintf("sound%d.", i+1))
	}
	return e
}

// soundNet has two halves. The first views a step: convolutions over its mel
// rows, joined with its cues. The second rates a sequence of views: an LSTM,
// beside a fading mean of the views, which needs less data to learn from.
type soundNet struct {
	conv1, conv2       *nn.Conv
	pool               nn.MeanPool
	image, hidden, out *nn.Dense
	lstm               *nn.LSTM
	dropIn, dropView   nn.Dropout

	pooled                         nn.Matrix
	joined, echo, remembered, part nn.Matrix
	lengths                        []int
}

func newSoundNet(p *nn.Params, name string) *soundNet {
	const channels1, channels2 = 16, 32
	return &soundNet{
		conv1:    nn.NewConv(p, name+"conv1", 1, channels1, nn.Span{Size: 5, Stride: 2}, nn.Centred(3, 2), nn.ReLU),
		conv2:    nn.NewConv(p, name+"conv2", channels1, channels2, nn.Span{Size: 3, Stride: 2}, nn.Centred(3, 2), nn.ReLU),
		image:    nn.NewDense(p, name+"image", imageBands/4*channels2, imageWidth, nn.Linear),
		hidden:   nn.NewDense(p, name+"hidden", imageWidth+soundCues, viewWidth, nn.ReLU),
		lstm:     nn.NewLSTM(p, name+"lstm", viewWidth, lstmWidth),
		out:      nn.NewDense(p, name+"out", lstmWidth+viewWidth, outputs, nn.Linear),
		dropIn:   nn.Dropout{Rate: 0.25},
		dropView: nn.Dropout{Rate: 0.3},
	}
}

// view takes a column of images and a row of standardised cues for each. It takes a nil rng to predict.
func (n *soundNet) view(images, cues nn.Matrix, rng *rand.Rand) nn.Matrix {
	x, shape := n.conv2.Forward(n.conv1.Forward(images, nn.Shape{Count: cues.Rows, Time: melRows, Bands: imageBands}))
	n.pool.Time = nn.Span{Size: shape.Time}
	n.pooled, _ = n.pool.Forward(x, shape)
	n.joined.Join(n.image.Forward(n.pooled.Reshape(cues.Rows, shape.Bands*x.Cols)), cues)
	return n.dropView.Forward(n.hidden.Forward(n.dropIn.Forward(n.joined, rng)), rng)
}

// rate gives the outputs after each view, in sequences of the given lengths.
func (n *soundNet) rate(views nn.Matrix, lengths []int) nn.Matrix {
	n.lengths = lengths
	n.echo.Resize(views.Rows, views.Cols)
	row := 0
	for _, length := range lengths {
		for step := range length {
			share := echoShares[step]
			kernel.Affine(n.echo.Row(row), share, views.Row(row), 0)
			if step > 0 {
				kernel.AddScaled(n.echo.Row(row), 1-share, n.echo.Row(row-1))
			}
			row++
		}
	}
	n.remembered.Join(n.lstm.Forward(views, lengths, nil), n.echo)
	return n.out.Forward(n.remembered)
}

// echoShares holds the newest view's share of the fading mean, at each step.
var echoShares = func() (shares [memorySteps]float32) {
	var weight float32
	for step := range shares {
		weight = echoKeep*weight + 1
		shares[step] = 1 / weight
	}
	return shares
}()

// backward belongs to a view and then a rate.
func (n *soundNet) backward(grad nn.Matrix) {
	grad = n.out.Backward(grad)
	n.part.Columns(grad, 0, lstmWidth)
	dViews := n.lstm.Backward(n.part)
	n.part.Columns(grad, lstmWidth, grad.Cols)
	first := 0
	for _, length := range n.lengths {
		for step := length - 1; step >= 0; step-- {
			row, share := first+step, echoShares[step]
			kernel.AddScaled(dViews.Row(row), share, n.part.Row(row))
			if step > 0 {
				kernel.AddScaled(n.part.Row(row-1), 1-share, n.part.Row(row))
			}
		}
		first += length
	}
	n.part.Columns(n.dropIn.Backward(n.hidden.Backward(n.dropView.Backward(dViews))), 0, imageWidth)
	dPooled := n.image.Backward(n.part).Reshape(n.pooled.Rows, n.pooled.Cols)
	n.conv1.Learn(n.conv2.Backward(n.pool.Backward(dPooled)))
}
