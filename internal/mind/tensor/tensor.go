// Package tensor has arrays with named axes. Axes of one name pair up by index,
// and the others form an outer product.
package tensor

import (
	"fmt"
	"iter"
	"slices"
)

// Limits on a tensor.
const (
	MaxAxes  = 8
	MaxCells = 10_000
)

// Axis is one dimension.
type Axis struct {
	Name   string
	Length int
}

// Shape is a list of axes with different names. With none, there is one cell.
type Shape []Axis

// Tensor holds its cells with the last axis changing fastest.
type Tensor[T any] struct {
	Shape Shape
	Cells []T
}

// Scalar returns a tensor with no axes.
func Scalar[T any](value T) Tensor[T] { return Tensor[T]{Cells: []T{value}} }

// Map returns a tensor of the same shape, or the first error.
func Map[T, U any](t Tensor[T], convert func(T) (U, error)) (mapped Tensor[U], err error) {
	mapped = Tensor[U]{t.Shape, make([]U, len(t.Cells))}
	for i := 0; i < len(t.Cells) && err == nil; i++ {
		mapped.Cells[i], err = convert(t.Cells[i])
	}
	return mapped, err
}

// Broadcast returns the shape that has each axis of the shapes once, in the order of first appearance.
func Broadcast(shapes ...Shape) (all Shape, err error) {
	for _, axis := range slices.Concat(shapes...) {
		if i := all.find(axis.Name); i < 0 {
			all = append(all, axis)
		} else if all[i].Length != axis.Length {
			return nil, fmt.Errorf("the axis %q has the lengths %d and %d: axes of one name must be equally long",
				axis.Name, all[i].Length, axis.Length)
		}
	}
	return all, all.check()
}

func (s Shape) find(name string) int {
	return slices.IndexFunc(s, func(axis Axis) bool { return axis.Name == name })
}

func (s Shape) check() error {
	if len(s) > MaxAxes {
		return fmt.Errorf("there are %d axes: the limit is %d", len(s), MaxAxes)
	}
	cells := 1
	for _, axis := range s {
		// An empty axis has no cells, but the lists around it take room too.
		cells *= max(axis.Length, 1)
		if cells > MaxCells {
			return fmt.Errorf("there are too many cells: the limit is %d", MaxCells)
		}
	}
	return nil
}

// Size returns the number of cells.
func (s Shape) Size() int {
	size := 1
	for _, axis := range s {
		size *= axis.Length
	}
	return size
}

// Position is a cell's index along each axis of a shape.
type Position struct {
	shape Shape
	Index []int
}

// Positions yields every cell's, in the order of a tensor's cells.
func (s Shape) Positions() iter.Seq2[int, Position] {
	return func(yield func(int, Position) bool) {
		for n := range s.Size() {
			at := Position{s, make([]int, len(s))}
			for i, rest := len(s)-1, n; i >= 0; i-- {
				at.Index[i], rest = rest%s[i].Length, rest/s[i].Length
			}
			if !yield(n, at) {
				return
			}
		}
	}
}

// At returns the cell for a position in a shape that the tensor was broadcast to.
func (t Tensor[T]) At(p Position) T {
	n := 0
	for _, axis := range t.Shape {
		n = n*axis.Length + p.Index[p.shape.find(axis.Name)]
	}
	return t.Cells[n]
}
