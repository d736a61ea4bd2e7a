package nn_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tutti-midi/tutti/models/nn"
)

type network struct{ hidden, out *nn.Dense }

func newNetwork(p *nn.Params) *network {
	return &network{
		hidden: nn.NewDense(p, "hidden", 12, 32, nn.ReLU),
		out:    nn.NewDense(p, "out", 32, 2, nn.Linear),
	}
}

func (n *network) forward(x nn.Matrix) nn.Matrix { return n.out.Forward(n.hidden.Forward(x)) }
func (n *network) backward(grad nn.Matrix)       { n.hidden.Learn(n.out.Backward(grad)) }

// triad marks the pitch classes of a major (0) or minor (1) chord.
func triad(classes []float32, root, quality int) {
	classes[root], classes[(root+4-quality)%12], classes[(root+7)%12] = 1, 1, 1
}

func triadShard(p *nn.Params) nn.Shard {
	net := newNetwork(p)
	var x, grad nn.Matrix
	labels := make([]int, 16)
	return func(b nn.Batch) (loss, count float64) {
		x.Reset(len(labels), 12)
		for i := range labels {
			labels[i] = b.Rand.IntN(2)
			triad(x.Row(i), b.Rand.IntN(12), labels[i])
		}
		loss = nn.CrossEntropy{}.Loss(&grad, net.forward(x), labels)
		net.backward(grad)
		return loss, float64(len(labels))
	}
}

// A network learns to tell major from minor, is saved, and is loaded to predict.
func Example() {
	params := nn.NewParams(1)
	newNetwork(params)
	trainer := nn.Trainer{NewShard: triadShard, Steps: 400, Schedule: nn.Schedule{Peak: 0.02, WarmUp: 0.05, Fall: 0.5}}
	if _, err := trainer.Train(context.Background(), params); err != nil {
		log.Fatal(err)
	}
	file, err := nn.Encode(params, nn.Header{Kind: "triads", Half: true, Meta: []string{"major", "minor"}})
	if err != nil {
		log.Fatal(err)
	}

	var labels []string
	weights, err := nn.Load("", file, "triads", &labels)
	if err != nil {
		log.Fatal(err)
	}
	shared := weights.Share()
	session := newNetwork(shared)
	if err := shared.Err(); err != nil {
		log.Fatal(err)
	}
	aMinor := make([]float32, 12)
	triad(aMinor, 9, 1)
	p := session.forward(nn.Vector(aMinor)).Row(0)
	nn.Softmax(p, p, 1)
	fmt.Printf("%s %.1f, %s %.1f\n", labels[0], p[0], labels[1], p[1])
	// Output: major 0.0, minor 1.0
}
