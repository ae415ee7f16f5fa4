lope_layer()
