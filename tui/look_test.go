package tui

import (
	"image/color"
	"math"
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

// contrast is the ratio that WCAG defines, from 1 to 21. It depends on lightness alone.
func contrast(a, b color.Color) float64 {
	luminance := func(c color.Color) (sum float64) {
		r, g, b, _ := c.RGBA()
		for i, part := range []uint32{r, g, b} {
			sum += []float64{0.2126, 0.7152, 0.0722}[i] * math.Pow((float64(part)/0xffff+0.055)/1.055, 2.4)
		}
		return sum + 0.05
	}
	return max(luminance(a), luminance(b)) / min(luminance(a), luminance(b))
}

// The bold theme is left out, since each terminal chooses its 16 colours.
func TestColoursAreLegibleWithAnyColourVision(t *testing.T) {
	t.Parallel()
	for theme, backgrounds := range map[rules.Theme][]color.Color{
		"": {color.Black, color.White}, rules.DarkTheme: {color.Black}, rules.LightTheme: {color.White},
	} {
		p := palettes[theme]
		check := func(a, b color.Color, least float64) {
			if got := contrast(a, b); got < least {
				t.Errorf("theme %q: %v and %v have a contrast of %.2f", theme, a, b, got)
			}
		}
		check(p.ink, p.accent, 3.5)
		for _, background := range backgrounds {
			for _, text := range []color.Color{p.accent, p.dim, p.good, p.bad} {
				check(text, background, 3.5)
			}
		}
		for s := engine.Hash; s <= engine.At; s++ {
			check(p.symbol[s], p.tile[s], 3.5)
			for other := s + 1; other <= engine.At; other++ {
				check(p.tile[s], p.tile[other], 1.15)
			}
		}
	}
}
