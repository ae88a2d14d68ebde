"""The document -> a PDF (`pdf`) or an HTML page (`page`). Their looks are in templates/."""
