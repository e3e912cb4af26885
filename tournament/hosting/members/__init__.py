"""What a member may do with their own data: download it, or have it erased."""
