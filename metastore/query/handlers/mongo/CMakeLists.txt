# MongoDB
