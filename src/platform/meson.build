address_sources = files('address.c', 'errno_text.c')
file_sources = files('errno_text.c', 'file.c', 'folder.c')
processor_sources = files('processors.c')
