"""What is kept in the data folder, and the files that people edit."""
