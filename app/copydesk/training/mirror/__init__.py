"""Having a model write on the subjects of real articles, so that topic is no evidence of who wrote them."""
