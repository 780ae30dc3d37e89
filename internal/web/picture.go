package web

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"

	"example.org/gridmatch/engine"
)

// The size that chat programs want of a link's picture.
const pictureWidth, pictureHeight = 1200, 630

// picturePalette has the dark theme's page, the tiles in the order of engine.Symbol, and white.
var picturePalette = color.Palette{
	color.RGBA{0x17, 0x17, 0x1f, 0xff}, color.RGBA{0xd7, 0x5f, 0x5f, 0xff}, color.RGBA{0x00, 0x5f, 0xaf, 0xff},
	color.RGBA{0xff, 0xd7, 0x5f, 0xff}, color.RGBA{0x87, 0xd7, 0xd7, 0xff}, color.White,
}

const darkInk, whiteInk = 0, 5

// drawPicture returns a board as a PNG.
func drawPicture(board engine.Board) ([]byte, error) {
	size := board.Size()
	side := min((pictureHeight-60)/size.Rows, (pictureWidth-60)/size.Cols)
	left, top := (pictureWidth-side*size.Cols)/2, (pictureHeight-side*size.Rows)/2
	var stamps [engine.At + 1][]uint8
	for symbol := range stamps {
		for i := range side * side {
			x, y := (float64(i%side)+.5)/float64(side)-.5, (float64(i/side)+.5)/float64(side)-.5
			stamps[symbol] = append(stamps[symbol], colourAt(engine.Symbol(symbol), x, y))
		}
	}
	picture := image.NewPaletted(image.Rect(0, 0, pictureWidth, pictureHeight), picturePalette)
	for y := range side * size.Rows {
		for col := range size.Cols {
			stamp := stamps[board.Symbol(engine.Square{Row: y / side, Col: col})]
			copy(picture.Pix[picture.PixOffset(left+col*side, top+y):], stamp[y%side*side:][:side])
		}
	}
	var file bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture)
	return file.Bytes(), err
}

// colourAt takes a point in a tile, which runs from -0.5 to 0.5 each way.
func colourAt(symbol engine.Symbol, x, y float64) uint8 {
	const corner, straight = .14, .32
	switch {
	case symbol == engine.Empty || math.Hypot(max(math.Abs(x)-straight, 0), max(math.Abs(y)-straight, 0)) > corner:
		return darkInk
	case !inked(symbol, x, y):
		return uint8(symbol)
	case symbol <= engine.Plus:
		return whiteInk
	}
	return darkInk
}

func inked(symbol engine.Symbol, x, y float64) bool {
	stroke := func(across, along float64) bool { return math.Abs(across) < .035 && math.Abs(along) < .2 }
	switch symbol {
	case engine.Hash:
		return stroke(math.Abs(x+y/6)-.08, y) || stroke(math.Abs(y)-.08, x)
	case engine.Plus:
		return stroke(x, y) || stroke(y, x)
	case engine.At:
		radius := math.Hypot(x, y)
		gap := x > .06 && y > .1
		return math.Abs(radius-.075) < .025 || math.Abs(radius-.195) < .025 && !gap || stroke(y-.07, 4*(x-.125))
	}
	return stroke(y, 1.3*x)
}
