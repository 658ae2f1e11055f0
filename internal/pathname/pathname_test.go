package pathname

import "testing"

func TestClean(t *testing.T) {
	for name, want := range map[string]string{
		`./a//b`: "a/b", `a\..\b`: "b", "..x": "..x", "a/..": ".", "/p/a": "a", "/p": ".", `c:\Work\a`: "a",
		"": "", "..": "", "a/../../b": "", "/p2/a": "", "/P/a": "", "/p/../a": "", "D:a": "", "./C:/a": "", "/p/C:/a": "", "a\x00": "",
	} {
		if got, err := Clean(name, "/p/", `C:\work`); got != want || (err != nil) != (want == "") {
			t.Errorf("Clean(%q) = %q, %v; want %q", name, got, err, want)
		}
	}
}
