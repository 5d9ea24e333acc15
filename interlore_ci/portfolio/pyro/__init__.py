"""One developer's habits, from the folder that Pyro Kit keeps."""
