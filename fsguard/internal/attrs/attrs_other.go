//go:build !linux && !darwin && !windows

package attrs

import "os"

// Read returns nil: this system's attributes are not known.
func Read(*os.File) (Set, error) { return nil, nil }

// Apply does nothing on this system.
func (Set) Apply(*os.File) error { return nil }
