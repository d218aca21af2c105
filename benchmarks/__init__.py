"""Side-by-side timings: ./run bench"""
