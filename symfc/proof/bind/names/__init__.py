"""What each letter and name of a page is: a layer or an index, a function or an array."""
