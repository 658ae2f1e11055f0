package text

import "strings"

// Endings says which line endings a text has.
type Endings int

// A text with no CR has AllLF, and one with a CR that is not a part of every
// line ending has Mixed.
const (
	AllLF Endings = iota
	AllCRLF
	Mixed
)

// EndingsOf returns the line endings of s.
func EndingsOf(s string) Endings {
	if strings.IndexByte(s, '\r') < 0 {
		return AllLF
	}
	crs := strings.Count(s, "\r")
	if crs == strings.Count(s, "\n") && crs == strings.Count(s, "\r\n") {
		return AllCRLF
	}
	return Mixed
}

// ToLF turns each CRLF into LF.
func ToLF(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

// ToCRLF turns each LF into CRLF.
func ToCRLF(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }

// SwapEndings exchanges CR and LF.
func SwapEndings(s string) string {
	return strings.NewReplacer("\r", "\n", "\n", "\r").Replace(s)
}

// Plain returns s with LF endings and no byte order mark.
func Plain(s string) string { return ToLF(strings.TrimPrefix(s, BOM)) }

// Terminated adds a final newline to lines that lack one.
func Terminated(lines string) string {
	if lines == "" || strings.HasSuffix(lines, "\n") {
		return lines
	}
	return lines + "\n"
}
