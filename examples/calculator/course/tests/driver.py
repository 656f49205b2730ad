import subprocess

def start():
    return subprocess.Popen("python3 -u rpn.py".split(), stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf8")
