from construal.cli import app

if __name__ == "__main__":  # the playground's workers import this module
    app(prog_name="construal")
