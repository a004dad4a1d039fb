package wire

import (
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"providergen.invalid/terraform/internal/value"
)

// meansTheSame compares two strings as a timestamp, a duration, a quantity or JSON.
func meansTheSame(kind, a, b string) bool {
	switch kind {
	case "timestamp":
		x, y := parseTime(a), parseTime(b)
		// Servers keep fewer digits of a second than they are sent.
		isCut := func(long, short time.Time) bool {
			units := []time.Duration{0, time.Microsecond, time.Millisecond, time.Second}
			return slices.ContainsFunc(units, func(unit time.Duration) bool {
				return long.Truncate(unit).Equal(short)
			})
		}
		return !x.IsZero() && !y.IsZero() && (isCut(x, y) || isCut(y, x))
	case "duration":
		x, isX := parseSeconds(a)
		y, isY := parseSeconds(b)
		return isX && isY && math.Abs(x-y) < 1e-9
	case "quantity":
		x, y := parseQuantity(a), parseQuantity(b)
		return x != nil && y != nil && x.Cmp(y) == 0
	case "json":
		x, errX := value.Parse([]byte(a))
		y, errY := value.Parse([]byte(b))
		return errX == nil && errY == nil && value.Equal(x, y)
	}
	return false
}

// parseTime takes a time with no zone for UTC. The result is zero for anything but a time.
func parseTime(text string) time.Time {
	text = strings.Replace(text, " ", "T", 1)
	layouts := []string{
		time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", time.DateOnly,
	}
	for _, layout := range layouts {
		if parsed, err := time.Parse(layout, text); err == nil {
			return parsed
		}
	}
	return time.Time{}
}

var (
	durationPart = regexp.MustCompile(`(\d+(?:\.\d+)?)(ms|us|µs|ns|[wdhms])`)
	isoDuration  = regexp.MustCompile(`^p((?:[\d.]+[wd])*)(?:t((?:[\d.]+[hms])+))?$`)
	clock        = regexp.MustCompile(`^(?:(\d+)[ .])?(\d+):(\d\d):(\d\d(?:\.\d+)?)$`)
	secondsIn    = map[string]float64{
		"w": 604800, "d": 86400, "h": 3600, "m": 60, "s": 1, "ms": 1e-3, "us": 1e-6, "µs": 1e-6, "ns": 1e-9,
	}
)

// parseSeconds reads 90, 1m30s, PT1M30S and 00:01:30. Months and years have no fixed length.
func parseSeconds(text string) (seconds float64, ok bool) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	// Outside ISO 8601, 5M may be months or megabytes.
	if iso := strings.ToLower(text); isoDuration.MatchString(iso) {
		text = isoDuration.ReplaceAllString(iso, "$1$2")
	}
	text = clock.ReplaceAllString(text, "0${1}d${2}h${3}m${4}s")
	for _, part := range durationPart.FindAllStringSubmatch(text, -1) {
		number, _ := strconv.ParseFloat(part[1], 64)
		seconds += number * secondsIn[part[2]]
	}
	return seconds, text != "" && strings.TrimSpace(durationPart.ReplaceAllString(text, "")) == ""
}

var (
	quantity    = regexp.MustCompile(`^([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d\d?)?)([numkMGTPE]|[KMGTPE]i)?$`)
	multiplying = map[string]string{
		"n": "1e-9", "u": "1e-6", "m": "1e-3", "": "1", "k": "1e3", "M": "1e6", "G": "1e9", "T": "1e12", "P": "1e15",
		"E": "1e18", "Ki": "0x1p10", "Mi": "0x1p20", "Gi": "0x1p30", "Ti": "0x1p40", "Pi": "0x1p50", "Ei": "0x1p60",
	}
)

// parseQuantity reads a number with a metric or binary prefix, such as 500m or 2Gi. Anything else gives nil.
func parseQuantity(text string) *big.Rat {
	parts := quantity.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	number, _ := new(big.Rat).SetString(parts[1])
	factor, _ := new(big.Rat).SetString(multiplying[parts[2]])
	if number == nil {
		return nil
	}
	return number.Mul(number, factor)
}

// IsRespelt reports whether two texts differ only in case, white space, Unicode form or the marks at their ends.
func IsRespelt(a, b string) bool {
	plain := func(text string) string {
		return strings.ToLower(strings.Trim(strings.Join(strings.Fields(norm.NFC.String(text)), " "), "#/."))
	}
	return plain(a) == plain(b)
}

// Slug is the form to which many servers reduce a name. Two names with one slug may be one object.
func Slug(name string) string {
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || r == '_' || r == '-' }
	words := strings.FieldsFunc(strings.ToLower(norm.NFC.String(name)), isSeparator)
	return strings.Trim(strings.Join(words, "-"), "#/.")
}

// haveOneMeaning reports whether two texts are the same timestamp, duration, quantity or JSON.
func haveOneMeaning(a, b string) bool {
	kinds := []string{"timestamp", "duration", "quantity", "json"}
	return slices.ContainsFunc(kinds, func(kind string) bool { return meansTheSame(kind, a, b) })
}
