apt-get install -y python3
