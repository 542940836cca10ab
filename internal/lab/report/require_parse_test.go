package report

import (
	"strings"
	"testing"
)

func TestARequirementMustBeAConditionOnVariables(t *testing.T) {
	for source, want := range map[string]string{
		"$share": "compare a figure", "$share - 0.9": "compare a figure", "$baseline or $success": "compare a figure",
		" >= 0.9": "single quotes",
	} {
		if _, err := ParseRequirement(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", source, err)
		}
	}
	for _, source := range []string{"$baseline", "$baseline or $share >= 0.9", `$model != "x" and 1 / ($calls - 1) < 2`} {
		if _, err := ParseRequirement(source); err != nil {
			t.Errorf("%q gives %v", source, err)
		}
	}
}
