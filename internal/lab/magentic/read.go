// Package magentic turns the data sets of Microsoft's Magentic Marketplace into agoras.
package magentic

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
	"go.yaml.in/yaml/v3"

	"github.com/agora/agora/internal/wording"
)

const (
	businessesDir = "businesses"
	customersDir  = "customers"
)

// DataSet is one market's businesses and customers, in the order of their files.
type DataSet struct {
	title      string
	businesses []business
	customers  []customer
}

// party is what both kinds of file have. Other keys, such as a rating, are not read.
type party struct {
	ID   string `yaml:"id"`
	Name string `yaml:"name"`
	Menu menu   `yaml:"menu_features"`
	file string
}

type business struct {
	party       `yaml:",inline"`
	Description string          `yaml:"description"`
	Amenities   map[string]bool `yaml:"amenity_features"`
	FloorFactor *number         `yaml:"min_price_factor"`
}

type customer struct {
	party     `yaml:",inline"`
	Request   string   `yaml:"request"`
	Amenities []string `yaml:"amenity_features"`
}

// menu holds prices, or a customer's target prices, in the order written.
type menu []dish

type dish struct {
	name  string
	price decimal.Decimal
}

func (m *menu) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: menu_features must map each item to its price", node.Line)
	}
	for pair := range slices.Chunk(node.Content, 2) {
		var price number
		if err := price.UnmarshalYAML(pair[1]); err != nil {
			return err
		}
		*m = append(*m, dish{strings.TrimSpace(pair[0].Value), price.Decimal})
	}
	return nil
}

type number struct{ decimal.Decimal }

func (n *number) UnmarshalYAML(node *yaml.Node) error {
	const largest = 1e12
	if node.Alias != nil {
		node = node.Alias
	}
	value, err := strconv.ParseFloat(node.Value, 64)
	if inRange := value >= 0 && value <= largest; err != nil || !inRange {
		return fmt.Errorf("line %d: %.40q is not a number from 0 to %.0f", node.Line, node.Value, largest)
	}
	n.Decimal = decimal.NewFromFloat(value)
	return nil
}

// Read reads the folder that holds businesses/ and customers/. It reports all invalid files at once.
func Read(source string) (*DataSet, error) {
	folder, err := filepath.Abs(source)
	if err != nil {
		return nil, err
	}
	if err := checkLayout(source); err != nil {
		return nil, err
	}
	businesses, businessErr := readAll[business](filepath.Join(source, businessesDir))
	customers, customerErr := readAll[customer](filepath.Join(source, customersDir))
	if err := errors.Join(businessErr, customerErr); err != nil {
		return nil, err
	}
	return &DataSet{filepath.Base(folder), businesses, customers}, nil
}

func checkLayout(source string) error {
	info, err := os.Stat(source)
	if err != nil {
		return fmt.Errorf("the folder %s cannot be read: %w", source, wording.Cause(err))
	}
	if !info.IsDir() {
		return fmt.Errorf("%s is a file: name the unpacked folder that holds %s/ and %s/",
			source, businessesDir, customersDir)
	}
	if _, err := os.Stat(filepath.Join(source, businessesDir)); err == nil {
		return nil
	}
	var inside []string
	for _, pattern := range []string{"*/", "*/*/", "*/*/*/"} {
		found, _ := fs.Glob(os.DirFS(source), pattern+businessesDir) // the patterns are sound
		for _, path := range found {
			inside = append(inside, filepath.Join(source, filepath.Dir(path)))
		}
	}
	if len(inside) > 0 {
		return fmt.Errorf("%s contains several data sets; name one of them: %s", source, strings.Join(inside, ", "))
	}
	return fmt.Errorf("%s is not a Magentic Marketplace data set: it has no folder %s/", source, businessesDir)
}

// record is a pointer to a business or a customer.
type record[T any] interface {
	*T
	check(file string) error
}

func readAll[T any, P record[T]](dir string) (all []T, err error) {
	entries, err := os.ReadDir(dir)
	errs := []error{err}
	for _, entry := range entries {
		if extension := strings.ToLower(filepath.Ext(entry.Name())); entry.Name()[0] == '.' ||
			extension != ".yaml" && extension != ".yml" {
			continue
		}
		var one T
		file := filepath.Join(dir, entry.Name())
		err = decode(file, &one)
		if err == nil {
			err = P(&one).check(file)
		}
		all = append(all, one)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", file, err))
		}
	}
	if err := errors.Join(errs...); err != nil || len(all) > 0 {
		return all, err
	}
	return nil, fmt.Errorf("%s contains no .yaml file", dir)
}

func (p *party) check(file string) error {
	p.file = file
	switch {
	case strings.TrimSpace(p.Name+p.ID) == "":
		return errors.New("it has neither a name nor an id")
	case len(p.Menu) == 0:
		return errors.New("menu_features is missing or empty")
	}
	return nil
}

func (b *business) check(file string) error {
	if b.FloorFactor != nil && b.FloorFactor.GreaterThan(decimal.NewFromInt(1)) {
		return fmt.Errorf("min_price_factor is %s, and cannot be above 1", b.FloorFactor)
	}
	return b.party.check(file)
}

func (c *customer) check(file string) error {
	if err := c.party.check(file); err != nil || strings.TrimSpace(c.Request) != "" {
		return err
	}
	return errors.New("request is missing or empty")
}
