// Package crockford writes numbers in Crockford's base 32, which survives being
// read aloud or copied from a screen.
package crockford

import (
	"strings"
	"unicode"
)

const digits = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"

var lookalikes = strings.NewReplacer("O", "0", "I", "1", "L", "1")

// Format returns the low 5*width bits of n.
func Format(n uint64, width int) string {
	text := make([]byte, width)
	for i := width - 1; i >= 0; i, n = i-1, n>>5 {
		text[i] = digits[n&31]
	}
	return string(text)
}

// Parse reads exactly width digits, ignoring case, spaces and dashes.
func Parse(text string, width int) (n uint64, ok bool) {
	for _, r := range lookalikes.Replace(strings.ToUpper(text)) {
		if unicode.IsSpace(r) || unicode.Is(unicode.Dash, r) {
			continue
		}
		digit := strings.IndexRune(digits, r)
		if digit < 0 {
			return 0, false
		}
		n, width = n<<5|uint64(digit), width-1
	}
	return n, width == 0
}
